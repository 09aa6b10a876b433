#include "geocluster/plugin/input/piece_cache.hpp"

namespace geocluster {

void SharedPiece::read_unless_begun(const std::function<Piece()>& read) {
  if (begun_.exchange(true)) return;
  try {
    promise_.set_value(read());
  } catch (...) {
    promise_.set_exception(std::current_exception());
  }
}

std::shared_ptr<SharedPiece> PieceCache::find(std::size_t layer, std::size_t chunk,
                                              std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = places_.try_emplace({layer, chunk});
  if (is_new) {
    latest_first_.push_front({place->first, bytes, std::make_shared<SharedPiece>()});
    place->second = latest_first_.begin();
    bytes_ += bytes;
  } else {
    latest_first_.splice(latest_first_.begin(), latest_first_, place->second);
  }
  std::shared_ptr<SharedPiece> piece = latest_first_.front().piece;
  for (; bytes_ > most_bytes_; latest_first_.pop_back()) {
    bytes_ -= latest_first_.back().bytes;
    places_.erase(latest_first_.back().key);
  }
  return piece;
}

void PieceCache::clear() {
  const std::scoped_lock lock(mutex_);
  places_.clear();
  latest_first_.clear();
  bytes_ = 0;
}

}  // namespace geocluster
