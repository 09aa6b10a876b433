#pragma once

#include <tbb/concurrent_queue.h>

#include <cstddef>
#include <memory>
#include <span>

namespace geocluster::cuda {

/// Copies between host and GPU through a small ring of pinned buffers, since pinning a whole scene
/// takes longer than decoding it. Many threads may copy at once; each call returns when it is done.
class Transfer {
 public:
  Transfer();

  void upload(std::span<const std::byte> host, void* device);
  void download(const void* device, std::span<std::byte> host);

 private:
  struct Unpin {
    void operator()(std::byte* ring) const;
  };

  /// Calls `copy(offset, size, pinned)` for each piece of `bytes`.
  template <typename Copy>
  void in_pieces(std::size_t bytes, const Copy& copy);

  std::unique_ptr<std::byte, Unpin> ring_;
  tbb::concurrent_bounded_queue<std::byte*> idle_;
};

}  // namespace geocluster::cuda
