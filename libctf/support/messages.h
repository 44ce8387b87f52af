// The queues of errors and warnings that ctf_errwarning_next reads.
#pragma once

#include "support/mutex.h"
#include "support/text.h"

#include <atomic>
#include <optional>

namespace ctf {

struct Message {
  MallocText text;
  bool is_warning;
};

/// Safe under threads. A message that finds no memory is dropped, and the queue notes the loss.
class MessageQueue {
public:
  constexpr MessageQueue() = default;
  MessageQueue(const MessageQueue&) = delete;
  MessageQueue& operator=(const MessageQueue&) = delete;
  ~MessageQueue();

  [[gnu::format(printf, 2, 3)]] void error(const char* format, ...) noexcept;
  [[gnu::format(printf, 2, 3)]] void warn(const char* format, ...) noexcept;
  void push(Message message) noexcept;
  std::optional<Message> pop() noexcept;
  void move_to(MessageQueue& other) noexcept {
    while (std::optional<Message> message = pop())
      other.push(std::move(*message));
    if (take_loss())
      other.has_lost_ = true;
  }
  /// Whether a message has been dropped for lack of memory since this was last asked.
  bool take_loss() noexcept { return has_lost_.exchange(false); }

private:
  struct Node;
  Message unlink_first();

  Mutex mutex_;
  Node* first_ = nullptr;
  Node* last_ = nullptr;
  size_t size_ = 0;
  std::atomic<bool> has_lost_ = false;
};

/// Passes on what is said of a dict that the caller never sees.
struct MessageRelay {
  MessageQueue& from;
  MessageQueue& to;
  ~MessageRelay() {
    if (&from != &to)
      from.move_to(to);
  }
};

/// The process-wide queue, for failures that have no dict yet.
MessageQueue& open_messages() noexcept;

} // namespace ctf
