#pragma once

#include <cstddef>

namespace geocluster::cuda {

/// Rows of bytes, each of which starts `pitch` after the one before.
template <typename Byte>
struct Rows {
  Byte* data = nullptr;
  std::size_t pitch = 0;
};

/// Waits for all that the caller has queued on the GPU that holds `data`. Throws Error if no GPU
/// holds it.
void await_foreign_memory(const void* data);

/// Copies `count` rows of `bytes` each. Thread-safe.
void download_rows(Rows<const std::byte> device, Rows<std::byte> host, std::size_t count,
                   std::size_t bytes);

}  // namespace geocluster::cuda
