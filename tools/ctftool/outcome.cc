#include "outcome.h"

namespace tools {

bool run_with_outcome(const Options& options, const std::function<bool()>& work,
                      const std::function<void(JsonObject&)>& describe) {
  if (!options.json)
    return work();
  MessageLog log;
  bool ok = false;
  ok = succeeds([&] { ok = work(); }) && ok;
  JsonObject::write_line([&](JsonObject& out) {
    out.flag("ok", ok);
    describe(out);
    out.objects("messages", list_in_file, log.messages,
                [](JsonObject& object, const KeptMessage& message) {
                  object.text("severity", message.is_warning ? "warning" : "error");
                  object.text("place", message.place.empty() ? nullptr : message.place.c_str());
                  object.text("text", message.text.c_str());
                });
  });
  return ok;
}

} // namespace tools
