/* Reads BTF in the host's byte order as scratch text, without the library.

   A record is a line: its ID, its kind with a * if it is flagged, its name if it has one, its size
   or type, and then its data. All numbers are decimal.

     INT        encoding/offset/bits       STRUCT, UNION   name:type@offset, and +width
     ARRAY      element[count]:index       ENUM, ENUM64    name=value
     PROTO      name:type                  FUNC, VAR       linkage
     DATASEC    variable@offset+size       DECL_TAG        item */
#ifndef TESTS_BTF_TEXT_H
#define TESTS_BTF_TEXT_H

#include "scratch.h"

const char* btf_text(byte_span file);
const char* split_btf_text(byte_span file, byte_span base);

#endif
