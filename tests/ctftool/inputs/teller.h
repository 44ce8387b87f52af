/* Prints values in hexadecimal. On PowerPC it needs no C library, which a cross compiler may lack.
   The including file defines tell_all. */
static void tell_all(void);

#ifdef __powerpc__
static void system_call(long number, long first, const void* second, long third) {
  register long r0 __asm__("r0") = number;
  register long r3 __asm__("r3") = first;
  register const void* r4 __asm__("r4") = second;
  register long r5 __asm__("r5") = third;
  __asm__ volatile("sc" : "+r"(r0), "+r"(r3), "+r"(r4), "+r"(r5) : : "memory", "cr0");
}
static void put(char letter) { system_call(4, 1, &letter, 1); }
void _start(void) {
  tell_all();
  system_call(1, 0, 0, 0);
}
#else
int putchar(int letter);
static void put(char letter) { putchar(letter); }
int main(void) {
  tell_all();
  return 0;
}
#endif

static unsigned next(void) {
  static unsigned state = 1;
  return state = state * 1664525 + 1013904223;
}

static void put_digits(unsigned value, int count) {
  while (count-- > 0)
    put("0123456789abcdef"[value >> 4 * count & 15]);
}

static void tell(char mark, unsigned long long bits) {
  put(mark);
  put_digits(bits >> 32, 8);
  put_digits(bits, 8);
  put('\n');
}

static void tell_real(double value) {
  const union {
    double real;
    unsigned long long bits;
  } both = {value};
  tell('r', both.bits);
}

#define EACH_BYTE(object)                                                                          \
  for (unsigned char* byte = (void*)&(object); byte < (unsigned char*)(&(object) + 1); ++byte)
#define FILL(object) EACH_BYTE(object) byte[0] = next() >> 24
#define TELL_BYTES(object)                                                                         \
  EACH_BYTE(object) put_digits(*byte, 2);                                                          \
  put('\n')
#define TELL(value) tell((value) < 0 ? '-' : '+', value)
