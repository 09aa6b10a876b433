#include "geocluster/gdal_driver/open_options.hpp"

#include <cpl_minixml.h>

#include <algorithm>
#include <array>
#include <memory>
#include <ranges>

#include "geocluster/core/error.hpp"

namespace geocluster::driver {
namespace {

/// Those that write nothing, and that settle a pixel's class without its neighbours'.
OptionTable open_options_of(ClassifyOptions& options) {
  OptionTable table = all_options(declare_raster_options(options, {}));
  std::erase_if(table, [](const Option& option) {
    return is_output(option.value.subject) ||
           std::ranges::contains(std::array{"output-format", "creation-option", "overwrite"},
                                 option.name);
  });
  return table;
}

std::string spelling_of(const std::string& name) {
  return CPLString(name).replaceAll('-', '_').toupper();
}

std::string respell(const std::string& text, const OptionTable& table) {
  const auto respell_word = [&](auto letters) {
    std::string word(std::from_range, letters);
    if (!word.starts_with('-')) return word;
    const std::string flag = word.substr(0, word.find_first_of(",.:;)"));
    const auto option = std::ranges::find_if(table, [&](const Option& own) {
      return own.flag() == flag || (flag.size() == 2 && std::ranges::contains(own.aliases, flag));
    });
    if (option != table.end()) return spelling_of(option->name) + word.substr(flag.size());
    return flag == "--report" ? "the program's " + word : word;
  };
  return text | std::views::split(' ') | std::views::transform(respell_word) |
         std::views::join_with(' ') | std::ranges::to<std::string>();
}

void add_option(const Option& option, const OptionTable& table, CPLXMLNode* list) {
  const OptionValue& value = option.value;
  CPLXMLNode* node = CPLCreateXMLNode(list, CXT_Element, "Option");
  const auto add = [node](const char* name, const std::string& text) {
    if (!text.empty()) CPLAddXMLAttributeAndValue(node, name, text.c_str());
  };
  add("name", spelling_of(option.name));
  add("type", value.choices.empty()
                  ? name_of(value.type, std::array{"boolean", "int", "float", "string"})
                  : "string-select");
  add("description", respell(option.help, table));
  add("default", value.default_text);
  for (const std::string& choice : value.choices) {
    CPLCreateXMLElementAndValue(node, "Value", choice.c_str());
  }
}

}  // namespace

std::string open_option_list() {
  ClassifyOptions unused;
  const OptionTable table = open_options_of(unused);
  const CPLXMLTreeCloser list(CPLCreateXMLNode(nullptr, CXT_Element, "OpenOptionList"));
  for (const Option& option : table) add_option(option, table, list.get());
  const std::unique_ptr<char, decltype(&VSIFree)> text(CPLSerializeXMLTree(list.get()), VSIFree);
  return text.get();
}

void apply(const Request& request, ClassifyOptions& options) {
  const OptionTable table = open_options_of(options);
  for (const auto& [name, text] : request.settings) {
    const Option* option = find_option(table, name);
    if (option == nullptr) {
      throw UsageError(
          spelling_of(name) +
          " needs the geocluster program, since the driver only labels pixels as they are read");
    }
    option->apply(text);
  }
  options.inputs = request.inputs;
  require_consistent(options);
}

std::string respell(const std::string& text) {
  ClassifyOptions unused;
  return respell(text, open_options_of(unused));
}

}  // namespace geocluster::driver
