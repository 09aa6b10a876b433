#include "geocluster/gdal_driver/reporting.hpp"

#include <new>

#include "geocluster/core/error.hpp"
#include "geocluster/gdal_driver/open_options.hpp"

namespace geocluster::driver {

CPLErr guarded(const char* name, const std::function<void()>& work) noexcept {
  const auto fail = [name](CPLErrorNum number, const char* message) {
    CPLError(CE_Failure, number, "%s: %s", name, message);
    return CE_Failure;
  };
  // The outer block also catches what wording the message may throw.
  try {
    try {
      work();
      return CE_None;
    } catch (const UsageError& error) {
      return fail(CPLE_IllegalArg, respell(error.what()).c_str());
    } catch (const Error& error) {
      return fail(CPLE_AppDefined, respell(error.what()).c_str());
    }
  } catch (const std::bad_alloc&) {
    return fail(CPLE_OutOfMemory, "out of memory; set a lower MEMORY");
  } catch (const std::exception& error) {
    return fail(CPLE_AppDefined, error.what());
  } catch (...) {
    return fail(CPLE_AppDefined, "a library failed, and gave no cause");
  }
}

void warn_of(const char* name, const Notes& notes) {
  for (const std::string& note : notes) {
    CPLError(CE_Warning, CPLE_AppDefined, "%s: %s", name, respell(note).c_str());
  }
}

}  // namespace geocluster::driver
