#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "geocluster/plugin/input/layer_reader.hpp"

namespace geocluster {

/// A piece that several threads want, and that the first of them reads.
class SharedPiece {
 public:
  /// Returns at once if another thread has begun.
  void read_unless_begun(const std::function<Piece()>& read);
  /// Waits for it, and throws what reading it threw.
  const Piece& get() const { return piece_.get(); }

 private:
  std::atomic<bool> begun_ = false;
  std::promise<Piece> promise_;
  std::shared_future<Piece> piece_ = promise_.get_future();
};

/// Keeps the chunks of layers that were last asked for, so that windows which cut through a file's
/// blocks do not decode them again. GDAL's own cache cannot, as each thread has its own handle.
class PieceCache {
 public:
  explicit PieceCache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  /// It takes `bytes` once it is read. Thread-safe.
  std::shared_ptr<SharedPiece> find(std::size_t layer, std::size_t chunk, std::size_t bytes);
  void clear();

 private:
  using Key = std::pair<std::size_t, std::size_t>;
  struct Entry {
    Key key;
    std::size_t bytes;
    std::shared_ptr<SharedPiece> piece;
  };

  std::size_t most_bytes_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  std::list<Entry> latest_first_;
  std::map<Key, std::list<Entry>::iterator> places_;
};

}  // namespace geocluster
