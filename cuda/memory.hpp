#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace geocluster::cuda {

/// GPU memory from CUDA's pool, ordered on the calling thread's stream.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  explicit DeviceBuffer(std::size_t bytes);

  /// Empty if the GPU has no room.
  static DeviceBuffer try_allocate(std::size_t bytes);

  /// For small tables. Bulk data go through Transfer.
  static DeviceBuffer copy_of(std::span<const std::byte> host);

  explicit operator bool() const { return data_ != nullptr; }

  template <typename T>
  T* as() const {
    return static_cast<T*>(data_.get());
  }

 private:
  struct Free {
    void operator()(void* data) const;
  };
  std::unique_ptr<void, Free> data_;
};

/// Lets the pool keep freed memory, so that each pass does not ask the driver again.
void retain_freed_memory();

}  // namespace geocluster::cuda
