// The edge of the library: handles become objects, and every failure becomes an error code.
#pragma once

#include "container/archive.h"
#include "support/callback.h"

#include <limits>

/// Marks the definition of an exported function.
#define CTF_API extern "C" [[gnu::visibility("default")]]

namespace ctf::api {

inline Dict* unwrap(ctf_dict_t* handle) { return reinterpret_cast<Dict*>(handle); }
inline const Dict* unwrap(const ctf_dict_t* handle) {
  return reinterpret_cast<const Dict*>(handle);
}
inline Archive* unwrap(ctf_archive_t* handle) { return reinterpret_cast<Archive*>(handle); }
inline const Archive* unwrap(const ctf_archive_t* handle) {
  return reinterpret_cast<const Archive*>(handle);
}
/// Gives the reference to the caller.
inline ctf_dict_t* hand_over(DictRef dict) { return reinterpret_cast<ctf_dict_t*>(dict.release()); }

[[gnu::cold]] TypeId stray_id(const Dict& dict, ctf_id_t id) noexcept;

/// The type that a query is about. GNU takes a child's ID, in a dict that is no child, for the type
/// at the same place in that dict, and libabigail lists fewer variables without that.
[[gnu::always_inline]] inline TypeId asked_id(const Dict& dict, ctf_id_t id) {
  if (__builtin_expect_with_probability(id <= wide_ids.capacity(), true, 1.0))
    return TypeId(static_cast<uint32_t>(id));
  return dict.is_child() ? id_from_caller(id) : stray_id(dict, id);
}

/// Out-parameters may be null.
template <class T, class Value> void give(T* out, const Value& value) {
  if (out)
    *out = value;
}

/// Gives the bytes to the caller, to free().
inline unsigned char* hand_over(Buffer bytes, size_t* size) {
  give(size, bytes.size());
  return reinterpret_cast<unsigned char*>(bytes.release());
}

/// Sizes and offsets can outgrow the C types of a 32-bit host.
template <class T> Result<T> narrowed(uint64_t value) {
  if (value > static_cast<uint64_t>(std::numeric_limits<T>::max()))
    return Error{EOVERFLOW};
  return static_cast<T>(value);
}

inline Result<ctf_id_t> widened(Result<TypeId> id) { return ctf_id_t{CTF_TRY(id).value}; }

inline Result<int> zero_if(Status status) { return status ? Result<int>(0) : status.error(); }

/// The loop of the _iter functions. `count` is asked afresh, since callbacks may change the dict.
template <class Count, class Visit> int until_stopped(Count count, Visit visit) {
  for (size_t index = 0; index < count(); ++index)
    if (const int stop = visit(index))
      return stop;
  return 0;
}

/// Queues the failure's message and returns its code.
int absorb(const Failure& failure, MessageQueue& queue) noexcept;
/// Inside a handler: the standard library fails only for lack of memory or address space.
/// Rethrows what a callback threw.
int absorb_standard_exception();

/// Sets the dict's error. Whatever a dict that awaits its parent fails to find, that is the cause.
void note_error(const Dict& dict, int code) noexcept;

/// What a C function of that return type gives on failure.
template <class R> constexpr R failure_value() {
  if constexpr (std::is_pointer_v<R>)
    return nullptr;
  else
    return static_cast<R>(-1);
}

/// Runs `body`, which returns a Result<R> or throws. Returns the error code, or 0 with `out` set.
template <class R, class Body>
[[gnu::always_inline]] inline int attempt(R& out, MessageQueue& queue, Body body) {
  try {
    const Result<R> result = body();
    if (result) [[likely]]
      out = *result;
    return result ? 0 : result.error().code;
  } catch (const Failure& failure) {
    return absorb(failure, queue);
  } catch (const std::exception&) {
    return absorb_standard_exception();
  }
}

/// For functions that report through ctf_errno. `body` takes the Dict.
template <class R, class Body>
[[gnu::always_inline]] inline R on_dict(ctf_dict_t* handle, Body body) {
  R out = failure_value<R>();
  if (Dict* dict = unwrap(handle)) [[likely]]
    if (const int code = attempt(out, dict->messages(), [&] { return body(*dict); }))
      note_error(*dict, code);
  return out;
}

/// For functions that report through an `int*`, and have no dict to queue messages on.
template <class R, class Body> R with_error(int* error, Body body) {
  R out = failure_value<R>();
  give(error, attempt(out, open_messages(), body));
  return out;
}

/// As with_error. `body` takes the Archive.
template <class R, class Handle, class Body> R on_archive(Handle* handle, int* error, Body body) {
  return with_error<R>(error, [&]() -> Result<R> {
    if (!handle)
      return Error{EINVAL};
    return body(*unwrap(handle));
  });
}

/// For the openers. `open` returns an owner of the archive, which is null if there was no CTF.
template <class Open> ctf_archive_t* opening(int* error, Open open) {
  return with_error<ctf_archive_t*>(error, [&]() -> Result<ctf_archive_t*> {
    std::unique_ptr<Archive> archive = open();
    if (!archive)
      return Error{ECTF_NOCTFDATA};
    return archive.release()->handle();
  });
}

} // namespace ctf::api
