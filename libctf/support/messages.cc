#include "support/messages.h"

#include "support/limits.h"
#include "support/settings.h"

namespace ctf {

struct MessageQueue::Node {
  Message message;
  Node* next;
};

MessageQueue::~MessageQueue() {
  while (first_)
    unlink_first();
}

void MessageQueue::error(const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  push({format_text(format, arguments), false});
  va_end(arguments);
}

void MessageQueue::warn(const char* format, ...) noexcept {
  va_list arguments;
  va_start(arguments, format);
  push({format_text(format, arguments), true});
  va_end(arguments);
}

void MessageQueue::push(Message message) noexcept {
  if (message.text && debugging())
    std::fprintf(stderr, "libctf DEBUG: %s: %s\n", message.is_warning ? "warning" : "error",
                 message.text.get());
  auto* node = message.text ? new (std::nothrow) Node{std::move(message), nullptr} : nullptr;
  if (!node) {
    has_lost_ = true;
    return;
  }
  const std::lock_guard lock(mutex_);
  if (size_ == limits::queued_messages)
    unlink_first();
  (first_ ? last_->next : first_) = node;
  last_ = node;
  ++size_;
}

std::optional<Message> MessageQueue::pop() noexcept {
  const std::lock_guard lock(mutex_);
  if (!first_)
    return std::nullopt;
  return unlink_first();
}

Message MessageQueue::unlink_first() {
  const std::unique_ptr<Node> node(std::exchange(first_, first_->next));
  --size_;
  return std::move(node->message);
}

MessageQueue& open_messages() noexcept {
  // Never destroyed: other threads and exit handlers may still be opening files.
  alignas(MessageQueue) static constinit std::byte room[sizeof(MessageQueue)]{};
  static constinit Once made;
  made.run([] { new (room) MessageQueue; });
  return *std::launder(reinterpret_cast<MessageQueue*>(room));
}

} // namespace ctf
