#include "geocluster/plugin/cli/signals.hpp"

#include <atomic>
#include <csignal>

namespace geocluster::cli {
namespace {

std::atomic<int> caught = 0;  // NOLINT(*-avoid-non-const-global-variables): a handler's only outlet

void remember(int signal) { caught = signal; }

}  // namespace

void catch_signals() {
  std::signal(SIGINT, remember);
  std::signal(SIGTERM, remember);
  // nohup has asked that it be ignored.
  if (std::signal(SIGHUP, remember) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

bool stop_requested() { return caught != 0; }

void resend_caught_signal() {
  if (!stop_requested()) return;
  std::signal(caught, SIG_DFL);
  std::raise(caught);
}

}  // namespace geocluster::cli
