#include "read/inflate.h"

#include "support/limits.h"
#include "support/result.h"

#include <algorithm>
#include <cinttypes>

#ifdef HAVE_LIBDEFLATE
#include <libdeflate.h>
#endif

namespace ctf {
namespace {

/// No deflate stream expands more than this, so a header's claim alone allocates little.
constexpr uint64_t greatest_expansion = 1032;

#ifdef HAVE_LIBDEFLATE
bool inflate_quickly(Bytes stream, Inflated& out) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater)
    throw std::bad_alloc();
  return libdeflate_zlib_decompress_ex(inflater.get(), stream.data(), stream.size(),
                                       out.data.data(), out.data.size(), &out.consumed,
                                       nullptr) == LIBDEFLATE_SUCCESS;
}
#else
bool inflate_quickly(Bytes, Inflated&) { return false; }
#endif

} // namespace

Inflated inflate_exactly(Bytes stream, uint64_t size) {
  const uint64_t room = std::min(size, (uint64_t{stream.size()} + 1) * greatest_expansion);
  if (room > limits::inflated_bytes)
    fail(ECTF_CORRUPT, "compressed data claims %" PRIu64 " bytes, above the limit of %zu", size,
         limits::inflated_bytes);
  Inflated out{Buffer(room), 0};
  if (room == size && inflate_quickly(stream, out))
    return out;

  // zlib has the last word, because it can say what is wrong.
  uLongf produced = room;
  uLong consumed = stream.size();
  const int status = uncompress2(reinterpret_cast<Bytef*>(out.data.data()), &produced,
                                 reinterpret_cast<const Bytef*>(stream.data()), &consumed);
  if (status == Z_MEM_ERROR)
    throw std::bad_alloc();
  if (status != Z_OK)
    fail(ECTF_DECOMPRESS, "zlib inflate err: %s", zError(status));
  if (produced != size)
    fail(ECTF_CORRUPT, "zlib inflate short: got %lu of %" PRIu64 " bytes", produced, size);
  out.consumed = consumed;
  return out;
}

} // namespace ctf
