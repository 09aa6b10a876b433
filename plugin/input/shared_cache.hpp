#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>

namespace geocluster {

/// What several threads want, and the first of them reads.
template <typename T>
class Shared {
 public:
  /// Returns at once if another thread has begun.
  void read_unless_begun(const std::function<T()>& read) {
    if (begun_.exchange(true)) return;
    try {
      promise_.set_value(read());
    } catch (...) {
      promise_.set_exception(std::current_exception());
    }
  }

  /// Waits for it, and throws what reading it threw.
  const T& get() const { return value_.get(); }

 private:
  std::atomic<bool> begun_ = false;
  std::promise<T> promise_;
  std::shared_future<T> value_ = promise_.get_future();
};

/// Keeps the parts of rasters that were last asked for, so that requests which cut through them do
/// not decode them again. GDAL's own cache cannot, as each thread has its own handle.
template <typename Key, typename T>
class SharedCache {
 public:
  explicit SharedCache(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  std::size_t capacity() const { return most_bytes_; }

  bool holds(const Key& key) {
    const std::scoped_lock lock(mutex_);
    return places_.contains(key);
  }

  /// It takes `bytes` once it is read. Thread-safe.
  std::shared_ptr<Shared<T>> find(const Key& key, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto [place, is_new] = places_.try_emplace(key);
    if (is_new) {
      latest_first_.push_front({key, bytes, std::make_shared<Shared<T>>()});
      place->second = latest_first_.begin();
      bytes_ += bytes;
    } else {
      latest_first_.splice(latest_first_.begin(), latest_first_, place->second);
    }
    std::shared_ptr<Shared<T>> found = latest_first_.front().value;
    for (; bytes_ > most_bytes_; latest_first_.pop_back()) {
      bytes_ -= latest_first_.back().bytes;
      places_.erase(latest_first_.back().key);
    }
    return found;
  }

  /// The same, once it has been read. A failure is thrown, and not kept.
  std::shared_ptr<const Shared<T>> get(const Key& key, std::size_t bytes,
                                       const std::function<T()>& read) {
    const std::shared_ptr<Shared<T>> found = find(key, bytes);
    found->read_unless_begun(read);
    try {
      found->get();
    } catch (...) {
      erase(key);
      throw;
    }
    return found;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    places_.clear();
    latest_first_.clear();
    bytes_ = 0;
  }

 private:
  struct Entry {
    Key key;
    std::size_t bytes;
    std::shared_ptr<Shared<T>> value;
  };

  void erase(const Key& key) {
    const std::scoped_lock lock(mutex_);
    if (const auto place = places_.extract(key)) {
      bytes_ -= place.mapped()->bytes;
      latest_first_.erase(place.mapped());
    }
  }

  std::size_t most_bytes_;
  std::mutex mutex_;
  std::size_t bytes_ = 0;
  std::list<Entry> latest_first_;
  std::map<Key, typename std::list<Entry>::iterator> places_;
};

}  // namespace geocluster
