#include "geocluster/plugin/input/netcdf_size.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "geocluster/core/arithmetic.hpp"

namespace geocluster {
namespace {

constexpr std::size_t kWord = 4;

struct Variable {
  std::uint64_t begin = 0;
  std::uint64_t bytes = 1;  ///< In each record, if it has records.
  bool has_records = false;
};

/// Reads the lists of dimensions, attributes and variables. Throws std::out_of_range at damage.
class Header {
 public:
  explicit Header(VSILFILE& file) : file_(file), version_(read(kWord) & 0xFFU) {
    records = count();
    for_each_in_list([&] { dimensions_.push_back(count()); });
    skip_attributes();
    for_each_in_list([&] { variables.push_back(variable()); });
  }

  std::uint64_t records = 0;
  std::vector<Variable> variables;

 private:
  std::uint64_t read(std::size_t bytes) {
    std::uint64_t value = 0;
    if (VSIFReadL(&value, bytes, 1, &file_) != 1) throw std::out_of_range("end of file");
    CPL_MSBPTR64(&value);
    return value >> (8 * (sizeof(value) - bytes));
  }

  std::uint64_t count() { return read(version_ == 5 ? 2 * kWord : kWord); }

  std::uint64_t type_bytes() {
    constexpr std::array<std::uint64_t, 12> kSizes{0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    return kSizes.at(read(kWord));
  }

  void skip_values(std::uint64_t bytes_each) {
    const std::uint64_t bytes = round_up(count() * bytes_each, kWord);
    const std::uint64_t here = VSIFTellL(&file_);
    if (here + bytes < here || VSIFSeekL(&file_, here + bytes, SEEK_SET) != 0) {
      throw std::out_of_range("bad length");
    }
  }

  /// Calls `read_item` after the name of each item.
  void for_each_in_list(const auto& read_item) {
    read(kWord);  // The kind of list.
    for (std::uint64_t left = count(); left > 0; --left) {
      skip_values(1);
      read_item();
    }
  }

  void skip_attributes() {
    for_each_in_list([&] { skip_values(type_bytes()); });
  }

  Variable variable() {
    Variable found;
    for (std::uint64_t left = count(); left > 0; --left) {
      const std::uint64_t length = dimensions_.at(count());
      found.has_records = found.has_records || length == 0;
      found.bytes *= std::max<std::uint64_t>(length, 1);
    }
    skip_attributes();
    found.bytes *= type_bytes();
    count();  // Its size again, but padded, and capped at 4 GB.
    found.begin = read(version_ == 1 ? kWord : 2 * kWord);
    return found;
  }

  VSILFILE& file_;
  std::uint64_t version_;
  std::vector<std::uint64_t> dimensions_;
};

std::uint64_t end_of_data(const Header& header) {
  // A record's variables are padded unless there is only one.
  const bool padded = std::ranges::count_if(header.variables, &Variable::has_records) > 1;
  std::uint64_t record_bytes = 0;
  for (const Variable& variable : header.variables) {
    if (variable.has_records) record_bytes += round_up(variable.bytes, padded ? kWord : 1);
  }
  std::uint64_t end = 0;
  for (const Variable& variable : header.variables) {
    const std::uint64_t copies = variable.has_records ? header.records : 1;
    if (copies > 0) {
      end = std::max(end, variable.begin + (copies - 1) * record_bytes + variable.bytes);
    }
  }
  return end;
}

}  // namespace

std::uint64_t classic_netcdf_size(VSILFILE& file) {
  try {
    return end_of_data(Header(file));
  } catch (const std::out_of_range&) {
    return 0;
  }
}

}  // namespace geocluster
