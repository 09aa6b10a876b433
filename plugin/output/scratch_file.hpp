#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace geocluster {

/// Holds what would not fit in memory. Any thread may read and write, each its own bytes.
class ScratchFile {
 public:
  /// It has no name once it is open, so nothing is left behind. Messages blame `output`.
  ScratchFile(const std::filesystem::path& file, std::string output);
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  /// Where some items lie.
  struct Extent {
    std::uint64_t offset = 0;
    std::size_t count = 0;
  };

  template <typename T>
  Extent append(const std::vector<T>& items) {
    const Extent extent{end_.fetch_add(items.size() * sizeof(T)), items.size()};
    write(extent.offset, std::as_bytes(std::span(items)));
    return extent;
  }
  template <typename T>
  std::vector<T> read(const Extent& extent) const {
    std::vector<T> items(extent.count);
    read(extent.offset, std::as_writable_bytes(std::span(items)));
    return items;
  }

  void write(std::uint64_t offset, std::span<const std::byte> bytes) const;
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;

 private:
  /// Returns the number of bytes that a call moved. Throws Error if it failed.
  std::size_t checked(std::int64_t result) const;

  std::string output_;
  int descriptor_;
  std::atomic<std::uint64_t> end_ = 0;
};

}  // namespace geocluster
