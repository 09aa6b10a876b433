#include "geocluster/plugin/gdal/text_file.hpp"

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <functional>
#include <memory>
#include <system_error>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/errors.hpp"

namespace geocluster {
namespace {

std::string to_text(const Json& json) {
  // File names and band descriptions need not be UTF-8.
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void print(const Json& json, const std::string& indent, std::ostream& stream) {
  if (json.is_primitive() || json.empty() || (json.is_array() && json.front().is_number())) {
    stream << to_text(json);
    return;
  }
  const char* opening = json.is_object() ? "{\n" : "[\n";
  for (const auto& [key, value] : json.items()) {
    stream << std::exchange(opening, ",\n") << indent << "  ";
    if (json.is_object()) stream << to_text(key) << ": ";
    print(value, indent + "  ", stream);
  }
  stream << '\n' << indent << (json.is_object() ? '}' : ']');
}

void write_file(const std::filesystem::path& file, const std::string& name,
                const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(file);
  write(stream);
  stream.close();
  if (!stream) {
    throw Error(fmt::format("cannot write {}: {}", name, std::generic_category().message(errno)));
  }
}

}  // namespace

std::string read_text(const std::string& path, const std::string& option, std::size_t most_bytes) {
  const GdalErrors errors(fmt::format("cannot read {} {}", option, path));
  GByte* bytes = nullptr;
  vsi_l_offset size = 0;
  const int read =
      VSIIngestFile(nullptr, path.c_str(), &bytes, &size, static_cast<GIntBig>(most_bytes));
  const std::unique_ptr<GByte, decltype(&VSIFree)> owner(bytes, VSIFree);
  errors.check(read != FALSE);

  std::string text(bytes, bytes + size);
  if (text.contains('\0')) {
    throw Error(fmt::format("{} is not UTF-8 text; save it in UTF-8", path));
  }
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

std::string as_utf8(const char* text) {
  if (CPLIsUTF8(text, -1) != FALSE) return text;
  return CPLString(text).Recode(CPL_ENC_ISO8859_1, CPL_ENC_UTF8);
}

void write_text(std::string_view text, const std::filesystem::path& file, const std::string& name) {
  write_file(file, name, [&](std::ostream& stream) { stream << text; });
}

void write_json(const Json& json, const std::filesystem::path& file, const std::string& name) {
  write_file(file, name, [&](std::ostream& stream) {
    print(json, "", stream);
    stream << '\n';
  });
}

}  // namespace geocluster
