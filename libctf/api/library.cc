// Errors, messages, iterators and what else belongs to no one dict.
#include "api/iterator.h"

using namespace ctf;
using namespace ctf::api;

namespace {

MessageQueue& queue_of(ctf_dict_t* handle) {
  return handle ? unwrap(handle)->messages() : open_messages();
}

} // namespace

CTF_API int ctf_errno(ctf_dict_t* handle) {
  return handle ? unwrap(handle)->last_error().get() : EINVAL;
}

CTF_API const char* ctf_errmsg(int code) { return error_text(code); }

CTF_API char* ctf_errwarning_next(ctf_dict_t* handle, ctf_next_t** iterator, int* is_warning,
                                  int* error) {
  MessageQueue& queue = queue_of(handle);
  char* text = nullptr;
  const int code = attempt(text, queue, [&] {
    const auto step = [&](ctf_next&) -> Result<char*> {
      std::optional<Message> message = queue.pop();
      if (!message)
        return Error{ECTF_NEXT_END};
      give(is_warning, message->is_warning);
      return message->text.release();
    };
    const Result<char*> next = iterate(iterator, Iteration::messages, handle, step);
    return next.failed_with(ECTF_NEXT_END) && queue.take_loss() ? Error{ENOMEM} : next;
  });
  if (code != 0 && error)
    *error = code;
  else if (code != 0 && handle)
    unwrap(handle)->last_error().set(code);
  return text;
}

CTF_API int ctf_version(int version) {
  if (version == 0 || version == CTF_VERSION)
    return CTF_VERSION;
  errno = version < 0 ? EINVAL : ENOTSUP;
  return -1;
}

CTF_API const char* ctf_ext_library_version() { return CTF_EXT_VERSION_STRING; }

CTF_API void ctf_setdebug(int debug) { set_debugging(debug != 0); }
CTF_API int ctf_getdebug() { return debugging(); }

CTF_API ctf_next_t* ctf_next_create() { return new (std::nothrow) ctf_next; }
CTF_API void ctf_next_destroy(ctf_next_t* iterator) { delete iterator; }

CTF_API ctf_next_t* ctf_next_copy(ctf_next_t* iterator) {
  return with_error<ctf_next_t*>(nullptr,
                                 [&] { return iterator ? new ctf_next(*iterator) : nullptr; });
}

CTF_API void ctf_ext_queue_message(ctf_dict_t* handle, int is_warning, const char* text) {
  MessageQueue& queue = queue_of(handle);
  if (text && is_warning)
    queue.warn("%s", text);
  else if (text)
    queue.error("%s", text);
}
