// Everything said to the user. Formatted text is escaped whole, so it cannot hold a newline.
#pragma once

#include <ctf-ext.h>
#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/// These end the program if memory runs out. The caller frees the text.
void* allocated(void* memory) __attribute__((returns_nonnull));
char* formatted(const char* format, ...) PRINTF_LIKE(1);
char* formatted_list(const char* format, va_list arguments);

/// Both write to standard output.
void print(const char* format, ...) PRINTF_LIKE(1);
void print_line(const char* format, ...) PRINTF_LIKE(1);

/// place is usually a file name, and may be NULL.
void report_error(const char* place, const char* format, ...) PRINTF_LIKE(2);
void report_warning(const char* place, const char* format, ...) PRINTF_LIKE(2);

/// Reports an error, and is false.
#define FAIL(...) (report_error(__VA_ARGS__), false)

/// Passes on the messages queued on dict, or those of failed opens if it is NULL.
void report_queued(const char* place, ctf_dict_t* dict);

/// Reports a library error with its queued messages. Returns false.
bool report_failure(const char* place, ctf_dict_t* dict, int code);

/// Shows a line on standard error until the next progress, message or clear_progress.
void show_progress(const char* format, ...) PRINTF_LIKE(1);
void clear_progress(void);
