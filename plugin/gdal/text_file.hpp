#pragma once

#include <cstddef>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace geocluster {

using Json = nlohmann::ordered_json;

/// A UTF-8 file, without its byte-order mark. `option` is the one that named it. Throws Error.
std::string read_text(const std::string& path, const std::string& option, std::size_t most_bytes);

/// Text that is not UTF-8 is taken as Latin-1, as older programs wrote it.
std::string as_utf8(const char* text);

/// Messages call the file `name`.
void write_text(std::string_view text, const std::filesystem::path& file, const std::string& name);
/// Indented, with each list of numbers on one line.
void write_json(const Json& json, const std::filesystem::path& file, const std::string& name);

template <typename T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

}  // namespace geocluster
