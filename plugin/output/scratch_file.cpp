#include "geocluster/plugin/output/scratch_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "geocluster/core/error.hpp"

namespace geocluster {

ScratchFile::ScratchFile(const std::filesystem::path& file, std::string output)
    : output_(std::move(output)),
      descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (descriptor_ < 0) checked(descriptor_);
  unlink(file.c_str());
}

ScratchFile::~ScratchFile() { close(descriptor_); }

std::size_t ScratchFile::checked(std::int64_t result) const {
  if (result > 0) return static_cast<std::size_t>(result);
  throw Error(fmt::format("cannot write {}, which needs working space beside it: {}", output_,
                          std::generic_category().message(result < 0 ? errno : EIO)));
}

void ScratchFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    done += checked(
        pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)));
  }
}

void ScratchFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  for (std::size_t done = 0; done < bytes.size();) {
    done += checked(
        pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done)));
  }
}

}  // namespace geocluster
