// A shared object, and with -DMAIN the program that loads it and checks it from two threads.
#include <string.h>

#ifndef MAIN
#define MODEL(name) __attribute__((tls_model(name)))
__thread int general MODEL("global-dynamic") = 1;
static __thread int local MODEL("local-dynamic") = 20, second_local MODEL("local-dynamic") = 300;
__thread int initial MODEL("initial-exec") = 4000;

int count(const char *text) { return ++general + ++local + ++second_local + ++initial + strlen(text); }
int compare(const char *a, const char *b) { return strcmp(a, b); }
void copy(char *to, const char *from, size_t size) { memcpy(to, from, size); }
#else
#include <dlfcn.h>
#include <pthread.h>

static __thread int own __attribute__((tls_model("local-exec"))) = 7;

static void *check(void *library) {
    int (*count)(const char *) = dlsym(library, "count"), (*compare)(const char *, const char *) = dlsym(library, "compare");
    void (*copy)(char *, const char *, size_t) = dlsym(library, "copy");
    char text[4];
    copy(text, "abc", 4);
    int is_right = count(text) == 4328 && count("") == 4329 && compare(text, "abd") < 0 && own++ == 7;
    return is_right && *(int *)dlsym(library, "initial") == 4002 ? library : 0;
}

int main(void) {
    void *library = dlopen("./own.so", RTLD_NOW), *answer = 0;
    pthread_t other;
    if (!library || !check(library) || pthread_create(&other, 0, check, library) || pthread_join(other, &answer)) return 1;
    return answer != library;
}
#endif
