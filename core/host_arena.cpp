#include "geocluster/core/host_arena.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {

void HostArena::Unmap::operator()(std::byte* slab) const { munmap(slab, bytes); }

std::span<std::byte> HostArena::allocate(std::size_t bytes) {
  constexpr std::size_t kCacheLine = 64;
  bytes = round_up(bytes, kCacheLine);
  const std::scoped_lock lock(mutex_);
  if (bytes > free_.size()) {
    const std::size_t size = std::max(bytes, std::min(reserved_, 1024 * kMebibyte));
    void* slab = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (slab == MAP_FAILED) return {};
    madvise(slab, size, MADV_HUGEPAGE);
    free_ = {static_cast<std::byte*>(slab), size};
    slabs_.emplace_back(free_.data(), Unmap{size});
    reserved_ += size;
  }
  const std::span<std::byte> taken = free_.first(bytes);
  free_ = free_.subspan(bytes);
  return taken;
}

}  // namespace geocluster
