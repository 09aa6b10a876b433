#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace geocluster {

/// Hands out memory, and frees it all at once. It asks for huge pages, since faulting a scene in
/// 4 KB at a time costs more than a pass over it.
class HostArena {
 public:
  /// Aligned to a cache line. Empty if the system has no more. Thread-safe.
  std::span<std::byte> allocate(std::size_t bytes);

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* slab) const;
  };

  std::mutex mutex_;
  std::size_t reserved_ = 0;
  std::vector<std::unique_ptr<std::byte, Unmap>> slabs_;
  std::span<std::byte> free_;
};

}  // namespace geocluster
