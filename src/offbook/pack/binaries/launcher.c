/* The program that a game starts: it runs the player on the Python in _internal, in this process.
   scripts/build_binaries.py builds it for each target, and defines LIBRARY. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No site packages or working folder has a say, and no file is written. */
#define OPTIONS(text) \
    text("-P"), text("-S"), text("-B"), text("-Xutf8"), text("-m"), text("offbook.pack.player")
#define MISSING "offbook: cannot load _internal/" LIBRARY ". Ship the whole folder."

#ifdef _WIN32

#include <windows.h>

int WINAPI wWinMain(HINSTANCE instance, HINSTANCE previous, wchar_t *line, int show) {
    static wchar_t home[32768 + 64], library[32768 + 128];
    /* A missing library or a crash must end the program, and not wait behind a dialog. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    if (!GetModuleFileNameW(NULL, home, 32768)) return 1;
    wcscpy(wcsrchr(home, L'\\'), L"\\_internal");
    wcscat(wcscpy(library, home), L"\\" LIBRARY);
    AddDllDirectory(home);
    HMODULE python = LoadLibraryExW(library, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!python) {
        fprintf(stderr, MISSING " (error %lu)\n", GetLastError());
        return 1;
    }
    void (*set_home)(const wchar_t *) = (void *)GetProcAddress(python, "Py_SetPythonHome");
    int (*run)(int, wchar_t **) = (void *)GetProcAddress(python, "Py_Main");

    wchar_t *head[] = {__wargv[0], L"-E", OPTIONS(TEXT)};
    wchar_t **words = malloc(sizeof head + __argc * sizeof *words);
    int count = sizeof head / sizeof *head;
    memcpy(words, head, sizeof head);
    memcpy(words + count, __wargv + 1, __argc * sizeof *words);
    set_home(home);
    return run(count + __argc - 1, words);
}

#else

#include <dlfcn.h>
#include <limits.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

extern char **environ;

int main(int argc, char **argv) {
    static char self[PATH_MAX] = "/proc/self/exe", home[PATH_MAX + 64], library[PATH_MAX + 128];
#ifdef __APPLE__
    uint32_t room = sizeof self;
    if (_NSGetExecutablePath(self, &room)) return 1;
#endif
    if (!realpath(self, home)) {
        perror("offbook: cannot find its own folder");
        return 1;
    }
    strcpy(strrchr(home, '/'), "/_internal");
    strcat(strcpy(library, home), "/" LIBRARY);
    void *python = dlopen(library, RTLD_NOW | RTLD_GLOBAL);
    if (!python) {
        fprintf(stderr, MISSING " (%s)\n", dlerror());
        return 1;
    }
    int (*run)(int, char **) = dlsym(python, "Py_BytesMain");

    char *head[] = {argv[0], OPTIONS()};
    char **words = malloc(sizeof head + argc * sizeof *words);
    int count = sizeof head / sizeof *head;
    memcpy(words, head, sizeof head);
    memcpy(words + count, argv + 1, argc * sizeof *words);
    /* Python gets an environment of its own. Py_SetPythonHome would garble a path with accents. */
    static char *none[] = {NULL};
    environ = none;
    setenv("PYTHONHOME", home, 1);
    return run(count + argc - 1, words);
}

#endif
