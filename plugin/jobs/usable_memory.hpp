#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace geocluster {

/// The least of the machine's memory and the limits on this process and its container.
std::size_t usable_memory();

/// Makes the allocator keep as much as the work on a strip takes. It would otherwise hand that back
/// after each strip, and fault it in again for the next.
void reuse_freed_memory();
/// Gives the system what the allocator holds but does not use.
void return_freed_memory();

/// The tightest limit on this process's control group or on one above it, under cgroup v1 or v2.
std::optional<std::size_t> control_group_limit(const std::filesystem::path& root = "/");

}  // namespace geocluster
