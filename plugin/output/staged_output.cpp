#include "geocluster/plugin/output/staged_output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <regex>
#include <set>
#include <utility>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/output/sidecars.hpp"

namespace geocluster {
namespace {

namespace fs = std::filesystem;

// The files' subfolder is renamed at each step, so that a later run knows where a kill struck.
constexpr const char* kWriting = "writing";
constexpr const char* kComplete = "complete";
constexpr const char* kMoving = "moving";
constexpr const char* kScratch = "scratch";

/// When a file last changed, or took its name. Unlike its modification time, no copy preserves it.
auto change_time(const fs::path& file) {
  struct stat status{};
  lstat(file.c_str(), &status);
  return std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::vector<fs::path> names_in(const fs::path& folder) {
  std::vector<fs::path> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.push_back(entry.path().filename());
  return names;
}

std::string folder_name_for(const fs::path& target) {
  // GDAL would take the folder for the archive that it is to write.
  static const std::regex kArchives(R"(\.(zip|xlsx|ods|kmz))", std::regex::icase);
  return fmt::format(".{}.geocluster",
                     std::regex_replace(target.filename().string(), kArchives, "_$1"));
}

class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

StagedOutput::Folder::Folder(const fs::path& target)
    : path_(target.parent_path() / folder_name_for(target)) {
  std::error_code error;
  fs::create_directory(path_, error);
  if (error) {
    throw Error(
        fmt::format("cannot write {}: {}; choose a local folder that exists and is writable",
                    target.string(), error.message()));
  }
  lock_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (lock_ < 0) {
    throw Error(fmt::format("cannot write {}: remove {}", target.string(), path_.string()));
  }
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw Error(fmt::format("another run is writing {}; wait for it, or choose another name",
                            target.string()));
  }
}

StagedOutput::Folder::~Folder() {
  std::error_code ignored;
  // Complete files that could not be moved stay for the next run.
  if (!fs::exists(path_ / kComplete, ignored) && !fs::exists(path_ / kMoving, ignored)) {
    fs::remove_all(path_, ignored);
  }
  close(lock_);
}

StagedOutput::StagedOutput(fs::path target, bool overwrite, std::vector<fs::path> inputs)
    : target_(std::move(target)),
      overwrite_(overwrite),
      inputs_(std::move(inputs)),
      folder_(target_) {
  // What a killed run had ready must not replace a file that has come since.
  for (const char* step : {kComplete, kMoving}) {
    if (change_time(target_) > change_time(folder_ / step)) fs::remove_all(folder_ / step);
  }
  finish_moving();
  require_replaceable(target_);
  for (const fs::path& sidecar : sidecars_of(target_)) require_replaceable(sidecar);
  for (const char* name : {kWriting, kScratch}) {
    fs::remove_all(folder_ / name);
    fs::create_directory(folder_ / name);
  }
}

fs::path StagedOutput::file() const { return folder_ / kWriting / target_.filename(); }

fs::path StagedOutput::scratch_file(const char* name) const { return folder_ / kScratch / name; }

void StagedOutput::require_replaceable(const fs::path& file) const {
  if (!fs::exists(file)) return;
  if (!fs::is_regular_file(file)) {
    throw Error(fmt::format("the output {} is not a plain file; give a file name", file.string()));
  }
  std::error_code not_on_disk;
  for (const fs::path& input : inputs_) {
    if (fs::equivalent(input, file, not_on_disk)) {
      throw Error(
          fmt::format("the output {} is also an input; choose another name", file.string()));
    }
  }
  // A sidecar means nothing without its main file, so that alone needs permission.
  if (!overwrite_ && !std::ranges::contains(sidecars_of(target_), file)) {
    throw Error(fmt::format("{} exists; pass --overwrite to replace it", file.string()));
  }
}

void StagedOutput::publish(std::span<StagedOutput* const> outputs) {
  std::set<fs::path> taken;
  for (const StagedOutput* output : outputs) {
    for (const fs::path& name : names_in(output->folder_ / kWriting)) {
      const fs::path file = output->target_.parent_path() / name;
      output->require_replaceable(file);
      if (!taken.insert(fs::weakly_canonical(fs::absolute(file))).second) {
        throw Error(
            fmt::format("two outputs would both write {}; choose another name", file.string()));
      }
    }
  }
  const BlockedSignals blocked;
  for (const StagedOutput* output : outputs) {
    fs::rename(output->folder_ / kWriting, output->folder_ / kComplete);
    output->finish_moving();
  }
}

void StagedOutput::finish_moving() const {
  const fs::path moving = folder_ / kMoving;
  if (fs::exists(folder_ / kComplete)) {
    for (const fs::path& sidecar : sidecars_of(target_)) fs::remove(sidecar);
    fs::rename(folder_ / kComplete, moving);
  }
  if (!fs::exists(moving)) return;
  std::vector<fs::path> names = names_in(moving);
  std::ranges::partition(names, [&](const fs::path& name) { return name != target_.filename(); });
  for (const fs::path& name : names) fs::rename(moving / name, target_.parent_path() / name);
  fs::remove(moving);
}

}  // namespace geocluster
