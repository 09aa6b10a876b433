#pragma once

namespace geocluster::cli {

/// Turns Ctrl-C and the like into a request to stop, so that a job can clean up after itself.
/// A file size limit or a closed pipe makes a write fail instead of ending the process.
void catch_signals();

bool stop_requested();

/// Ends the process by the signal that was caught, which tells a shell loop to stop too.
void resend_caught_signal();

}  // namespace geocluster::cli
