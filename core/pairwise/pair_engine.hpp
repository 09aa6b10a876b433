#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "geocluster/core/error.hpp"
#include "geocluster/core/pairwise/message_table.hpp"
#include "geocluster/core/pairwise/swap_table.hpp"

namespace geocluster {

/// A PairEngine was asked for more memory than it may take.
class OutOfRoom : public Error {
 public:
  OutOfRoom() : Error("out of memory for the pairs of points; lower --sample") {}
};

/// A device's memory and kernels, for the methods that compare all pairs of points. Core lays out
/// the tables, so a back end holds no state of its own. It serves one thread.
class PairEngine {
 public:
  virtual ~PairEngine() = default;

  /// How many pairs it takes to keep the device busy.
  virtual std::size_t least_pairs() const = 0;
  /// How much memory is worth spending on one batch of swaps.
  virtual std::size_t scratch_bytes() const = 0;
  virtual void score_swaps(const SwapTable& table) = 0;
  virtual void open_tiles(const MessageTable& table, std::span<const NewTile> tiles) = 0;
  virtual void sweep(const MessageTable& table) = 0;

  /// Zeros, which last as long as the engine. Throws OutOfRoom.
  template <typename T>
  T* allocate(std::size_t count) {
    return count == 0 ? nullptr : static_cast<T*>(allocate_bytes(count * sizeof(T)));
  }

  template <typename T>
  T* copy_of(const std::vector<T>& host) {
    T* copy = allocate<T>(host.size());
    write<T>(host, copy);
    return copy;
  }

  /// For reading only. `host` must outlive the engine, which may use it in place.
  template <typename T>
  const T* share(const std::vector<T>& host) {
    return static_cast<const T*>(share_bytes(std::as_bytes(std::span(host))));
  }

  template <typename T>
  void write(std::span<const T> host, T* device) {
    if (!host.empty()) write_bytes(std::as_bytes(host), device);
  }

  /// Waits for the kernels before it.
  template <typename T>
  void read(const T* device, std::span<T> host) {
    if (!host.empty()) read_bytes(device, std::as_writable_bytes(host));
  }

 private:
  virtual void* allocate_bytes(std::size_t bytes) = 0;
  virtual const void* share_bytes(std::span<const std::byte> host) = 0;
  virtual void write_bytes(std::span<const std::byte> host, void* device) = 0;
  virtual void read_bytes(const void* device, std::span<std::byte> host) = 0;
};

}  // namespace geocluster
