#include "geocluster/plugin/cli/gdal_arguments.hpp"

#include <algorithm>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/gdal/dataset.hpp"

namespace geocluster::cli {
namespace {

using Arguments = std::vector<std::string>;

const Option* find_spelling(const std::vector<OptionGroup>& groups, const std::string& spelling) {
  for (const OptionGroup& group : groups) {
    for (const Option& option : group.options) {
      if (spelling == option.flag() || std::ranges::contains(option.aliases, spelling)) {
        return &option;
      }
    }
  }
  return nullptr;
}

/// Appends NAME=VALUE as two words, or a word with no `=` as it is.
void append_split(const std::string& word, Arguments& words) {
  const std::size_t equals = word.find('=');
  words.push_back(word.substr(0, equals));
  if (equals != std::string::npos) words.push_back(word.substr(equals + 1));
}

/// Joins up to `most` words by commas, as long as they are numbers. Leaves `word` at the last.
std::string join_numbers(Arguments::const_iterator& word, Arguments::const_iterator end,
                         std::size_t most) {
  std::string joined = *word;
  while (--most > 0 && word + 1 != end && parse_real(*word) && parse_real(word[1])) {
    joined += ',' + *++word;
  }
  return joined;
}

Arguments respell(const Arguments& arguments, const std::vector<OptionGroup>& groups) {
  Arguments words;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const std::string spelling = word->substr(0, word->find('='));
    const bool joined = spelling != *word;
    const bool value_follows = !joined && word + 1 != arguments.end();
    const Option* option = find_spelling(groups, spelling);
    if (spelling == "--config" && (joined || value_follows)) {
      // GDAL 3.6 takes only --config NAME VALUE.
      words.push_back(spelling);
      append_split(joined ? word->substr(spelling.size() + 1) : *++word, words);
    } else if (option == nullptr) {
      words.push_back(*word);
    } else if (option->value.type == OptionValue::Type::kFlag) {
      if (joined) throw UsageError(*word + ": this option takes no value");
      words.push_back(option->flag());
    } else if (option->value.numbers > 1 && value_follows) {
      words.push_back(option->flag() + '=' +
                      join_numbers(++word, arguments.end(), option->value.numbers));
    } else {
      words.push_back(option->flag());
      if (joined) words.push_back(word->substr(spelling.size() + 1));
      if (value_follows) words.push_back(*++word);
    }
  }
  return words;
}

}  // namespace

std::optional<Arguments> apply_gdal_conventions(const Arguments& arguments,
                                                const std::vector<OptionGroup>& groups) {
  // Respelled first too, since GDAL has a meaning of its own for --format.
  CPLStringList given = to_gdal(respell(arguments, groups));
  given.InsertString(0, "geocluster");
  char** list = given.List();
  const GdalErrors quiet("");
  const int count =
      GDALGeneralCmdLineProcessor(given.size(), &list, GDAL_OF_RASTER | GDAL_OF_VECTOR);
  if (count < 0) throw UsageError(CPLGetLastErrorMsg());
  if (count == 0) return std::nullopt;
  const CPLStringList remaining(list);
  return respell({list + 1, list + count}, groups);
}

}  // namespace geocluster::cli
