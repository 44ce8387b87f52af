#pragma once

#include "model/machine.h"
#include "support/bytes.h"

#include <ctf-api.h>

#include <atomic>
#include <optional>
#include <vector>

namespace ctf {

/// How the compilers that a file names nest arrays. GCC before 14 does it inside out.
enum class Compilers : uint8_t { unknown, inverting, proper, both };

/// What the surrounding file says and a dict itself does not record.
struct Provenance {
  /// The data model of the ELF class, or 0 if the class is unknown.
  int elf_model = 0;
  Compilers compilers = Compilers::unknown;
  Machine machine{};
  /// The machine's. A cross linker writes a dict in its own.
  std::optional<endian> order{};

  bool operator==(const Provenance&) const = default;
};

/// What the dicts of one file share. Each holds a reference, so handles can close in any order.
struct Origin {
  Provenance provenance;
  /// The data model of the ELF file or static library, or 0 for any other file.
  int file_model = 0;
  /// Symbols can be sought by name even if there is no symbol table.
  bool names_its_symbols = false;
  /// What the file has in place of its dict's parent: the names and sizes of the types that it
  /// uses.
  Bytes outline;
  /// The archive handle, until it is closed.
  std::atomic<ctf_archive_t*> archive = nullptr;
  /// Owners of the bytes that the dicts point into.
  std::vector<std::shared_ptr<const void>> storage;

  Bytes keep(Buffer buffer) {
    const Bytes bytes = buffer.bytes();
    storage.push_back(std::make_shared<Buffer>(std::move(buffer)));
    return bytes;
  }
};

} // namespace ctf
