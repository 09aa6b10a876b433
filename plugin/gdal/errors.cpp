#include "geocluster/plugin/gdal/errors.hpp"

#include <algorithm>
#include <utility>

#include "geocluster/core/error.hpp"

namespace geocluster {

GdalErrors::GdalErrors(std::string context, Notes* notes)
    : context_(std::move(context)), notes_(notes) {
  CPLPushErrorHandlerEx(handle, this);
  CPLSetCurrentErrorHandlerCatchDebug(FALSE);
}

GdalErrors::~GdalErrors() { CPLPopErrorHandler(); }

void GdalErrors::check(bool succeeded) const {
  if (!first_failure_.empty()) throw Error(context_ + ": " + first_failure_);
  if (!succeeded) throw Error(last_warning_.empty() ? context_ : context_ + ": " + last_warning_);
}

void GdalErrors::handle(CPLErr severity, CPLErrorNum number, const char* message) {
  auto& self = *static_cast<GdalErrors*>(CPLGetErrorHandlerUserData());
  std::string line = message;
  std::ranges::replace(line, '\n', ' ');
  if (self.tolerant_ && number == CPLE_NotSupported) severity = CE_Warning;
  // GDAL only warns when it cannot write the sidecar that holds the legend.
  if (severity >= CE_Failure || line.starts_with("Unable to save auxiliary information")) {
    if (self.first_failure_.empty()) self.first_failure_ = std::move(line);
    return;
  }
  self.last_warning_ = line;
  if (self.notes_ != nullptr) {
    line.insert(0, "GDAL warns: ");
    if (!std::ranges::contains(*self.notes_, line)) self.notes_->push_back(std::move(line));
  }
}

}  // namespace geocluster
