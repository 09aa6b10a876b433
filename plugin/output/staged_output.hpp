#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace geocluster {

/// An output that appears whole or not at all. Its files are written in a hidden folder beside the
/// target, and moved into place by publish(). Destroyed before that, it leaves nothing.
class StagedOutput {
 public:
  /// First completes or clears what a killed run left. Throws if `target` may not be replaced:
  /// `inputs` never are, and other files only with `overwrite`.
  StagedOutput(std::filesystem::path target, bool overwrite,
               std::vector<std::filesystem::path> inputs);
  StagedOutput(const StagedOutput&) = delete;
  StagedOutput& operator=(const StagedOutput&) = delete;
  ~StagedOutput() = default;

  /// Where to write the main file. Its sidecars go beside it.
  std::filesystem::path file() const;
  /// A file that is never published.
  std::filesystem::path scratch_file(const char* name) const;

  /// Checks every file of every output, then moves them all into place with signals blocked.
  static void publish(std::span<StagedOutput* const> outputs);

 private:
  /// The hidden folder, locked against other runs, and removed at the end.
  class Folder {
   public:
    explicit Folder(const std::filesystem::path& target);
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    std::filesystem::path operator/(const char* name) const { return path_ / name; }

   private:
    std::filesystem::path path_;
    int lock_ = -1;
  };

  void require_replaceable(const std::filesystem::path& file) const;
  /// Takes complete files the rest of the way, from whichever step they have reached.
  void finish_moving() const;

  std::filesystem::path target_;
  bool overwrite_;
  std::vector<std::filesystem::path> inputs_;
  Folder folder_;
};

}  // namespace geocluster
