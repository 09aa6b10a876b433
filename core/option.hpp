#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace geocluster {

/// What a value names, so that a form can offer the right chooser.
enum class Subject : std::uint8_t {
  kNothing,
  kRaster,
  kVector,
  kLayer,  ///< A raster or a vector file.
  kFile,
  kNewRaster,
  kNewVector,
  kNewTable,
  kNewFile,
  kField,
  kReferenceField,
  kCrs,
  kExtent,
};

constexpr bool is_input(Subject s) { return s >= Subject::kRaster && s <= Subject::kFile; }
constexpr bool is_output(Subject s) { return s >= Subject::kNewRaster && s <= Subject::kNewFile; }

/// How a form shows an option.
enum class Prominence : std::uint8_t { kAdvanced, kMain, kRequired };

/// Names of ways to run a command, such as with each method.
using Modes = std::vector<std::string_view>;

/// How an option's text becomes a setting.
struct OptionValue {
  enum class Type : std::uint8_t { kFlag, kInteger, kReal, kText };

  Type type = Type::kText;
  Subject subject = Subject::kNothing;
  bool repeatable = false;
  /// Numbers that may come as separate words. `set` gets them joined by commas.
  std::size_t numbers = 1;
  std::optional<double> min{};
  std::optional<double> max{};
  std::vector<std::string> choices{};
  std::string default_text{};  ///< Empty if there is none, or if the help explains it.
  /// Throws a UsageError that completes the sentence "--name VALUE: ...".
  std::function<void(std::string_view)> set{};
};

/// The one declaration of an option, from which every interface is built.
struct Option {
  std::string name;                    ///< Without dashes.
  std::vector<std::string> aliases{};  ///< Other spellings, with their dashes.
  std::string placeholder{};
  std::string label;  ///< For forms, with the unit.
  std::string help;
  OptionValue value;
  Modes modes{};  ///< Those in which it has a use; empty for all.
  Prominence prominence = Prominence::kAdvanced;

  /// As messages name it: `-k`, `--seed`.
  std::string flag() const;
  void apply(std::string_view text) const;
};

using OptionTable = std::vector<Option>;

OptionTable operator+(OptionTable first, const OptionTable& second);
/// Gives `modes` to the options that name none.
OptionTable only_in(const Modes& modes, OptionTable table);
/// Makes each option add itself, as it is now, to `given` when it is used.
OptionTable tracked(OptionTable table, OptionTable& given);

/// The option with that name in any letter case, and with - or _ between words. Null if none has
/// it.
const Option* find_option(const OptionTable& table, std::string_view name);

std::uint64_t parse_integer(std::string_view text, std::uint64_t min, std::uint64_t max);
/// Empty unless all of `text` is a number. It may be NaN or infinite.
std::optional<double> parse_real(std::string_view text);
/// A size such as `512M` or `1.5G`, in powers of 1024.
std::size_t parse_bytes(std::string_view text);
/// The position of `text` among `choices`, in any letter case.
std::size_t parse_choice(std::string_view text, const std::vector<std::string>& choices);

struct GivenOption {
  std::string flag;
  bool given;
};

/// Throws a UsageError for the first option that is given: it cannot be used with `other`.
void refuse_beside(const std::string& other, const std::vector<GivenOption>& options);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
/// `text` cut at each `separator`.
std::vector<std::string> split(std::string_view text, char separator);
/// Finite numbers, joined by commas.
std::vector<double> parse_reals(std::string_view text);

/// `names` follow the order of the enumerators.
template <typename Enum, typename Names>
const char* name_of(Enum value, const Names& names) {
  return names.at(static_cast<std::size_t>(value));
}

/// Bindings to the settings that options fill. Each target must outlive its table.
namespace bind {

/// The text may be empty, or say yes or no.
OptionValue flag(bool& target);
OptionValue text(std::string& target, Subject subject = Subject::kNothing);
/// Repeatable. It takes words, alone or joined by commas.
OptionValue words(std::vector<std::string>& target, Subject subject = Subject::kNothing);
/// The same for GDAL's NAME=VALUE.
OptionValue name_values(std::vector<std::string>& target);
OptionValue texts(std::vector<std::string>& target, Subject subject = Subject::kNothing);
OptionValue bytes(std::optional<std::size_t>& target);
OptionValue real(std::optional<double>& target, double min, double max);

/// `Target` is an unsigned integer, or an optional one if the default depends on other things.
template <typename Target>
OptionValue integer(Target& target, std::uint64_t min, std::uint64_t max) {
  OptionValue value{.type = OptionValue::Type::kInteger,
                    .min = static_cast<double>(min),
                    .max = static_cast<double>(max),
                    .set = [&target, min, max](std::string_view text) {
                      target = parse_integer(text, min, max);
                    }};
  if constexpr (std::is_integral_v<Target>) value.default_text = std::to_string(target);
  return value;
}

/// `Target` is an enumeration, or an optional one. `names` follow the order of the enumerators.
template <typename Target, typename Names>
OptionValue choice(Target& target, const Names& names) {
  using Enum = decltype(std::optional(target))::value_type;
  OptionValue value{.choices = {names.begin(), names.end()}};
  value.set = [&target, choices = value.choices](std::string_view text) {
    target = static_cast<Enum>(parse_choice(text, choices));
  };
  if constexpr (std::is_enum_v<Target>) value.default_text = name_of(target, names);
  return value;
}

}  // namespace bind
}  // namespace geocluster
