#include "geocluster/cuda/transfer.hpp"

#include <algorithm>
#include <cstring>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/parallel.hpp"
#include "geocluster/cuda/check.hpp"

namespace geocluster::cuda {
namespace {

constexpr std::size_t kBuffers = 8;
constexpr std::size_t kBufferBytes = 2 * kMebibyte;
constexpr std::size_t kBytesPerThread = 4 * kBufferBytes;

void copy_and_wait(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread), "copying data");
  wait_for_stream("copying data");
}

}  // namespace

void Transfer::Unpin::operator()(std::byte* ring) const { cudaFreeHost(ring); }

Transfer::Transfer() {
  void* ring = nullptr;
  check(cudaMallocHost(&ring, kBuffers * kBufferBytes), "pinning memory");
  ring_.reset(static_cast<std::byte*>(ring));
  for (std::size_t i = 0; i < kBuffers; ++i) idle_.push(ring_.get() + i * kBufferBytes);
}

template <typename Copy>
void Transfer::in_pieces(std::size_t bytes, const Copy& copy) {
  // One thread cannot fill the bus. Others have their own streams, which do not wait for this one.
  if (bytes > kBytesPerThread) wait_for_stream("copying data");
  parallel_each(divide_up(bytes, kBytesPerThread), [&](std::size_t part) {
    std::byte* pinned = nullptr;
    idle_.pop(pinned);
    const auto give_back = [this](std::byte* buffer) { idle_.push(buffer); };
    const std::unique_ptr<std::byte, decltype(give_back)> lease(pinned, give_back);
    const std::size_t end = std::min(bytes, (part + 1) * kBytesPerThread);
    for (std::size_t offset = part * kBytesPerThread; offset < end; offset += kBufferBytes) {
      copy(offset, std::min(kBufferBytes, end - offset), pinned);
    }
  });
}

void Transfer::upload(std::span<const std::byte> host, void* device) {
  in_pieces(host.size(), [&](std::size_t offset, std::size_t size, std::byte* pinned) {
    std::memcpy(pinned, &host[offset], size);
    copy_and_wait(static_cast<std::byte*>(device) + offset, pinned, size);
  });
}

void Transfer::download(const void* device, std::span<std::byte> host) {
  in_pieces(host.size(), [&](std::size_t offset, std::size_t size, std::byte* pinned) {
    copy_and_wait(pinned, static_cast<const std::byte*>(device) + offset, size);
    std::memcpy(&host[offset], pinned, size);
  });
}

}  // namespace geocluster::cuda
