#pragma once

#include <stdexcept>

namespace geocluster {

/// A failure the user can act on. The message names the cause and, if there is one, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An option or argument that is wrong whatever the data hold.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The progress callback asked to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("interrupted; nothing was written") {}
};

}  // namespace geocluster
