#include "geocluster/gdal_driver/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "geocluster/core/arithmetic.hpp"
#include "geocluster/core/error.hpp"
#include "geocluster/gdal_driver/open_options.hpp"
#include "geocluster/plugin/gdal/text_file.hpp"

namespace geocluster::driver {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLargestDescription = kMebibyte;

/// `name` as seen from `folder`. It may wrap a file, as /vsizip/a.zip and NETCDF:"a.nc":rain do.
std::string locate(const std::string& name, const fs::path& folder) {
  if (name.empty()) throw UsageError("a file's name is empty");
  for (const std::string archive : {"/vsizip/", "/vsitar/", "/vsigzip/"}) {
    if (name.starts_with(archive) && !name.contains('{')) {
      return archive + locate(name.substr(archive.size()), folder);
    }
  }
  const fs::path file = folder / name;
  VSIStatBufL status;
  if (!name.contains(':') || VSIStatL(file.c_str(), &status) == 0) return file;
  std::vector<std::string> parts = split(name, '"');
  if (parts.size() == 3 && parts[0].ends_with(':')) parts[1] = locate(parts[1], folder);
  return fmt::to_string(fmt::join(parts, "\""));
}

/// Not as the ordered Json, which copies nested values by recursion.
nlohmann::json parse(const std::string& text) {
  try {
    nlohmann::json json = nlohmann::json::parse(text, nullptr, true, /*ignore_comments=*/true);
    if (json.is_object()) return json;
  } catch (const nlohmann::json::exception& error) {
    throw UsageError(fmt::format("it is not JSON: {}", error.what()));
  }
  throw UsageError(R"(expected a JSON object, such as {"input": "scene.tif", "k": 8})");
}

std::vector<std::string> words_of(const std::string& key, const nlohmann::json& value) {
  const auto is_word = [](const nlohmann::json& item) {
    return item.is_primitive() && !item.is_null();
  };
  if (value.is_object() || value.empty() || !std::ranges::all_of(value, is_word)) {
    throw UsageError(
        fmt::format(R"("{}" must be a text, a number, true, false, or a list of those)", key));
  }
  std::vector<std::string> words;
  for (const nlohmann::json& item : value) {
    if (item.is_number_float()) {
      words.push_back(fmt::to_string(item.get<double>()));  // 3.0 is then a whole number.
    } else {
      words.push_back(item.is_string() ? item.get<std::string>() : item.dump());
    }
  }
  return words;
}

class RequestReader {
 public:
  RequestReader() = default;
  RequestReader(const RequestReader&) = delete;
  RequestReader& operator=(const RequestReader&) = delete;

  Request read(const std::string& name, CSLConstList open_options) && {
    if (is_connection(name.c_str())) {
      read_connection(name.substr(std::strlen(kPrefix)));
    } else {
      read_description(name);
    }
    for (; open_options != nullptr && *open_options != nullptr; ++open_options) {
      // GDAL marks with @ an option that a driver need not know, and warns of the other unknown
      // ones.
      const std::string_view pair = *open_options + (**open_options == '@' ? 1 : 0);
      const std::size_t equals = pair.find('=');
      if (const Option* option = find_option(known_, pair.substr(0, equals))) {
        set(*option, equals == std::string_view::npos ? "" : std::string(pair.substr(equals + 1)),
            fs::current_path());
      }
    }
    return std::move(request_);
  }

 private:
  void read_connection(std::string source) {
    if (source.size() > 1 && source.starts_with('"') && source.find('"', 1) == source.size() - 1) {
      source = source.substr(1, source.size() - 2);
    }
    if (source.empty()) {
      throw UsageError(fmt::format("expected an image after it, as in {}scene.tif", kPrefix));
    }
    request_.inputs = {locate(source, fs::current_path())};
  }

  void read_description(const std::string& file) {
    request_.description_file = file;
    const fs::path folder =
        (fs::is_symlink(file) ? fs::canonical(file) : fs::absolute(file)).parent_path();
    const nlohmann::json description =
        parse(read_text(file, "the description", kLargestDescription));
    for (const auto& [key, value] : description.items()) {
      if (value.is_null()) continue;
      const std::vector<std::string> words = words_of(key, value);
      if (lower_case(key) == "input") {
        for (const std::string& input : words) request_.inputs.push_back(locate(input, folder));
      } else if (const Option* option = find_option(known_, key)) {
        set(*option, fmt::to_string(fmt::join(words, ",")), folder);
      } else {
        throw UsageError(fmt::format(
            R"("{}" is not "input" or an option; gdalinfo --format {} lists those)", key, kName));
      }
    }
    if (request_.inputs.empty()) throw UsageError(R"(it names no image; add "input": "scene.tif")");
  }

  void set(const Option& option, std::string text, const fs::path& folder) {
    if (is_input(option.value.subject)) text = locate(text, folder);
    if (option.value.numbers > 1 && !text.contains(',')) std::ranges::replace(text, ' ', ',');
    request_.settings[option.name] = std::move(text);
  }

  ClassifyOptions unused_;
  OptionTable known_ = all_options(declare_options(unused_));
  Request request_;
};

}  // namespace

Request read_request(const std::string& name, CSLConstList open_options) {
  return RequestReader().read(name, open_options);
}

}  // namespace geocluster::driver
