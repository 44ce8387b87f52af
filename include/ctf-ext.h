/* What this library offers beyond GNU libctf's interface. Functions here are named ctf_ext_*, so
   that no GNU release can collide with them, and follow the conventions of <ctf-api.h>.

   SPDX-License-Identifier: GPL-3.0-or-later */

#ifndef _CTF_EXT_H
#define _CTF_EXT_H

#include <ctf-api.h>

#endif
