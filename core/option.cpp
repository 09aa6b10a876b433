#include "geocluster/core/option.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ranges>
#include <sstream>

#include "geocluster/core/error.hpp"

namespace geocluster {
namespace {

template <typename T>
std::optional<T> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T value{};
  const char* const end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return lower;
}

std::string Option::flag() const { return (name.size() == 1 ? "-" : "--") + name; }

void Option::apply(std::string_view text) const {
  try {
    value.set(text);
  } catch (const UsageError& error) {
    throw UsageError(flag() + " " + std::string(text) + ": " + error.what());
  }
}

OptionTable operator+(OptionTable first, const OptionTable& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

OptionTable only_in(const Modes& modes, OptionTable table) {
  for (Option& option : table) {
    if (option.modes.empty()) option.modes = modes;
  }
  return table;
}

OptionTable tracked(OptionTable table, OptionTable& given) {
  for (Option& option : table) {
    option.value.set = [original = option, &given](auto text) {
      original.value.set(text);
      given.push_back(original);
    };
  }
  return table;
}

const Option* find_option(const OptionTable& table, std::string_view name) {
  std::string spelling = lower_case(name);
  std::ranges::replace(spelling, '_', '-');
  const auto found = std::ranges::find(table, spelling, &Option::name);
  return found != table.end() ? &*found : nullptr;
}

void refuse_beside(const std::string& other, const std::vector<GivenOption>& options) {
  const auto found = std::ranges::find_if(options, &GivenOption::given);
  if (found != options.end()) throw UsageError(found->flag + " cannot be used with " + other);
}

std::uint64_t parse_integer(std::string_view text, std::uint64_t min, std::uint64_t max) {
  const auto value = parse_number<std::uint64_t>(text);
  if (!value || *value < min || *value > max) {
    throw UsageError("expected a whole number from " + std::to_string(min) + " to " +
                     std::to_string(max));
  }
  return *value;
}

std::optional<double> parse_real(std::string_view text) { return parse_number<double>(text); }

std::size_t parse_bytes(std::string_view text) {
  const std::string size = lower_case(text);
  const std::size_t unit = std::min(size.find_first_of("kmgt"), size.size());
  const std::optional<double> number = parse_real(size.substr(0, unit));
  if (number && unit < size.size()) {
    const std::string suffix = size.substr(unit + 1);
    const int power = 1 + static_cast<int>(std::string_view("kmgt").find(size[unit]));
    const double bytes = std::ldexp(*number, 10 * power);
    if ((suffix.empty() || suffix == "b" || suffix == "ib") && bytes >= 1 && bytes < 0x1p60) {
      return static_cast<std::size_t>(bytes);
    }
  }
  throw UsageError("expected a size with a unit, such as 512M or 4G");
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string>& choices) {
  const auto found = std::ranges::find(choices, lower_case(text));
  if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
  std::string list;
  for (const std::string& choice : choices) list += (list.empty() ? "" : ", ") + choice;
  throw UsageError("expected one of " + list);
}

std::vector<std::string> split(std::string_view text, char separator) {
  if (text.empty()) throw UsageError("the value is empty");
  std::vector<std::string> pieces;
  for (const auto piece : std::views::split(text, separator)) {
    pieces.emplace_back(piece.begin(), piece.end());
  }
  return pieces;
}

std::vector<double> parse_reals(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string& piece : split(trimmed(text), text.contains(',') ? ',' : ' ')) {
    const std::optional<double> number = parse_real(trimmed(piece));
    if (!number || !std::isfinite(*number)) throw UsageError('"' + piece + "\" is not a number");
    numbers.push_back(*number);
  }
  return numbers;
}

namespace bind {

OptionValue flag(bool& target) {
  return {.type = OptionValue::Type::kFlag, .set = [&target](std::string_view text) {
            target =
                text.empty() ||
                parse_choice(text, {"yes", "no", "true", "false", "on", "off", "1", "0"}) % 2 == 0;
          }};
}

OptionValue text(std::string& target, Subject subject) {
  return {.subject = subject, .default_text = target, .set = [&target](std::string_view text) {
            if (text.empty()) throw UsageError("the value is empty");
            target = text;
          }};
}

OptionValue words(std::vector<std::string>& target, Subject subject) {
  return {.subject = subject, .repeatable = true, .set = [&target](std::string_view text) {
            for (const std::string& word : split(text, ',')) target.emplace_back(trimmed(word));
          }};
}

OptionValue name_values(std::vector<std::string>& target) {
  const auto add = [&target](std::string_view text) {
    const std::size_t before = target.size();
    for (const std::string& piece : split(text, ',')) {
      if (piece.contains('=')) {
        target.push_back(piece);
      } else if (target.size() > before) {
        target.back() += "," + piece;
      } else {
        throw UsageError("expected NAME=VALUE");
      }
    }
  };
  return {.repeatable = true, .set = add};
}

OptionValue texts(std::vector<std::string>& target, Subject subject) {
  return {.subject = subject, .repeatable = true, .set = [&target](std::string_view text) {
            target.emplace_back(text);
          }};
}

OptionValue bytes(std::optional<std::size_t>& target) {
  return {.set = [&target](std::string_view text) { target = parse_bytes(text); }};
}

OptionValue real(std::optional<double>& target, double min, double max) {
  return {.type = OptionValue::Type::kReal,
          .min = min,
          .max = max,
          .set = [&target, min, max](std::string_view text) {
            target = parse_real(text);
            if (target && *target >= min && *target <= max) return;
            std::ostringstream message;
            message << "expected a number from " << min << " to " << max;
            throw UsageError(message.str());
          }};
}

}  // namespace bind
}  // namespace geocluster
