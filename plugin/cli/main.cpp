#include <gdal.h>
#include <tiffio.h>

#include <iostream>
#include <new>

#include "geocluster/core/error.hpp"
#include "geocluster/plugin/cli/command_line.hpp"
#include "geocluster/plugin/cli/signals.hpp"

namespace geocluster::cli {
namespace {

/// GDAL's progress meter. It ends its line if the job fails part of the way.
class Meter {
 public:
  Meter() = default;
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter() {
    if (line_open_) std::cout << '\n' << std::flush;
  }

  void show(double fraction) {
    GDALTermProgress(fraction, nullptr, nullptr);
    line_open_ = fraction < 1;
  }

 private:
  bool line_open_ = false;
};

void run(const Command& command) {
  catch_signals();
  Meter meter;
  const JobOutcome outcome = command.run(Progress([&](double fraction) {
    if (!command.quiet) meter.show(fraction);
    return !stop_requested();
  }));
  if (!command.quiet) meter.show(1);
  std::cout << outcome.summary << std::flush;
  if (command.quiet) return;
  for (const std::string& note : outcome.notes) std::cerr << "geocluster: note: " << note << '\n';
}

int fail(const char* message, int status) {
  std::cerr << "geocluster: error: " << message << '\n';
  resend_caught_signal();
  return status;
}

}  // namespace
}  // namespace geocluster::cli

int main(int argc, char** argv) {
  namespace cli = geocluster::cli;
  try {
    // Newer GDALs leave libtiff to print some failed writes, which the job reports itself.
    TIFFSetErrorHandler(nullptr);
    GDALAllRegister();
    if (const auto command = cli::parse_command_line({argv + 1, argv + argc})) cli::run(*command);
    return 0;
  } catch (const geocluster::UsageError& error) {
    return cli::fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return cli::fail("out of memory; pass a lower --memory", 1);
  } catch (const std::exception& error) {
    return cli::fail(error.what(), 1);
  }
}
