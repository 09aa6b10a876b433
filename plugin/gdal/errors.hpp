#pragma once

#include <cpl_error.h>

#include <string>
#include <vector>

namespace geocluster {

/// What the user should know of a job that succeeded.
using Notes = std::vector<std::string>;

/// Catches what GDAL reports on this thread. Drivers often report a failure and yet return
/// success, so the reports decide.
class GdalErrors {
 public:
  /// Failures read "`context`: GDAL's message". Warnings go to `notes`, if given.
  explicit GdalErrors(std::string context, Notes* notes = nullptr);
  GdalErrors(const GdalErrors&) = delete;
  GdalErrors& operator=(const GdalErrors&) = delete;
  ~GdalErrors();

  /// From now on, a report of an unsupported feature is only a warning, unless the call fails.
  void tolerate_unsupported() { tolerant_ = true; }

  /// Throws Error if GDAL has reported a failure, or if `succeeded` is false.
  void check(bool succeeded = true) const;
  void check(CPLErr status) const { check(status < CE_Failure); }
  /// The same for what a call returned, which is null if it failed.
  template <typename Pointer>
  Pointer checked(Pointer result) const {
    check(result != nullptr);
    return result;
  }

 private:
  static void CPL_STDCALL handle(CPLErr severity, CPLErrorNum number, const char* message);

  std::string context_;
  Notes* notes_;
  std::string first_failure_;
  std::string last_warning_;
  bool tolerant_ = false;
};

}  // namespace geocluster
