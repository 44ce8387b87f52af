// ctf_dump.
#include "dump/dump.h"

#include "api/guard.h"

using namespace ctf;
using namespace ctf::api;

struct ctf_dump_state : Dump {
  using Dump::Dump;
};

CTF_API char* ctf_dump(ctf_dict_t* handle, ctf_dump_state_t** state, ctf_sect_names_t section,
                       ctf_dump_decorate_f* decorate, void* argument) {
  char* item = on_dict<char*>(handle, [&](const Dict& dict) -> Result<char*> {
    // A C caller can pass any number, which C++ may not hold in the enum.
    const auto number = load<std::underlying_type_t<ctf_sect_names_t>>(&section);
    if (!state)
      return Error{EINVAL};
    if (*state && (number != (*state)->section() || &dict != &(*state)->dict()))
      return Error{ECTF_DUMPSECTCHANGED};
    if (number > CTF_SECT_STR)
      return Error{ECTF_DUMPSECTUNKNOWN};
    if (number != CTF_SECT_HEADER)
      dict.check_readable();
    if (!*state)
      *state = new ctf_dump_state(dict, section);
    char* next = (*state)->next(decorate, argument);
    dict.last_error().set(0);
    return next;
  });
  if (!item && state)
    delete std::exchange(*state, nullptr);
  return item;
}
