#include "write/compress.h"

#include "support/parallel.h"
#include "support/result.h"

#include <algorithm>

namespace ctf {
namespace {

constexpr size_t shard_size = size_t{256} << 10;
constexpr size_t window_size = size_t{1} << MAX_WBITS;

Bytef* for_zlib(const std::byte* bytes) {
  return reinterpret_cast<Bytef*>(const_cast<std::byte*>(bytes));
}

void check(int status) {
  if (status == Z_MEM_ERROR)
    throw std::bad_alloc();
  if (status != Z_OK && status != Z_STREAM_END)
    fail(ECTF_COMPRESS, "zlib deflate err: %s", zError(status));
}

/// Deflate blocks that end on a byte, and may refer to the bytes before the shard.
Buffer deflate_shard(Bytes body, size_t start) {
  // On a kernel's types this takes a third of the time of the default level, for 8% more bytes.
  constexpr int level = 2;
  constexpr int default_memory_level = 8;
  z_stream stream{};
  check(deflateInit2(&stream, level, Z_DEFLATED, -MAX_WBITS, default_memory_level,
                     Z_DEFAULT_STRATEGY));
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  if (start > 0)
    check(deflateSetDictionary(&stream, for_zlib(&body[start - window_size]), window_size));

  constexpr size_t room_for_flush = 16;
  const size_t size = std::min(shard_size, body.size() - start);
  Buffer out;
  stream.avail_out = deflateBound(&stream, size) + room_for_flush;
  stream.next_out = for_zlib(out.extend(stream.avail_out));
  stream.avail_in = size;
  stream.next_in = for_zlib(&body[start]);
  check(deflate(&stream, start + size == body.size() ? Z_FINISH : Z_SYNC_FLUSH));
  check(stream.avail_out == 0 ? Z_BUF_ERROR : Z_OK);
  out.truncate(stream.total_out);
  return out;
}

} // namespace

void deflate_whole(Bytes plain, Buffer& out) {
  const size_t start = out.size();
  uLongf size = compressBound(plain.size());
  check(compress(for_zlib(out.extend(size)), &size, for_zlib(plain.data()), plain.size()));
  out.truncate(start + size);
}

bool is_worth_sharding(Bytes plain) { return plain.size() >= 4 * shard_size; }

void deflate_in_shards(Bytes plain, Buffer& out) {
  std::vector<Buffer> shards(round_up(plain.size(), shard_size) / shard_size);
  parallel_for(shards.size(), workers_for(shards.size(), 1), [&](unsigned, size_t index) {
    shards[index] = deflate_shard(plain, index * shard_size);
  });

  constexpr uint16_t default_zlib_header = 0x789c;
  out.put(default_zlib_header, endian::big);
  for (const Buffer& shard : shards)
    out.append(shard.bytes());
  out.put<uint32_t>(adler32_z(1, for_zlib(plain.data()), plain.size()), endian::big);
}

} // namespace ctf
