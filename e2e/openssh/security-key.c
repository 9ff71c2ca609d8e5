/* A security key in software, for ssh's SecurityKeyProvider. It counts as touched while the file TOUCH exists. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From libcrypto, which the program that loads this has loaded already. */
enum { ED25519 = 1087, KEY_BYTES = 32, SIGNATURE_BYTES = 64 };
void *EVP_PKEY_new_raw_private_key(int, void *, const uint8_t *, size_t);
int EVP_PKEY_get_raw_public_key(void *, uint8_t *, size_t *);
void *EVP_MD_CTX_new(void);
int EVP_DigestSignInit(void *, void *, void *, void *, void *);
int EVP_DigestSign(void *, uint8_t *, size_t *, const uint8_t *, size_t);
uint8_t *SHA256(const void *, size_t, uint8_t *);

struct bytes { uint8_t *data; size_t length; };
struct enrolment { uint8_t flags; struct bytes public_key, handle, signature, certificate, authdata; };
struct assertion { uint8_t flags; uint32_t counter; struct bytes r, s; };

static struct bytes blank(size_t length) { return (struct bytes){calloc(1, length), length}; }

uint32_t sk_api_version(void) { return 0x000a0000; }

int sk_load_resident_keys(void) { return -2; }

/* The handle is the private key itself. */
int sk_enroll(uint32_t algorithm, const uint8_t *challenge, size_t length, const char *application,
              uint8_t flags, const char *pin, void *options, struct enrolment **answer) {
  struct enrolment *made = *answer = calloc(1, sizeof *made);
  *made = (struct enrolment){flags, blank(KEY_BYTES), blank(KEY_BYTES), blank(1)};
  SHA256(challenge, length, made->handle.data);
  void *key = EVP_PKEY_new_raw_private_key(ED25519, NULL, made->handle.data, KEY_BYTES);
  return EVP_PKEY_get_raw_public_key(key, made->public_key.data, &made->public_key.length) - 1;
}

int sk_sign(uint32_t algorithm, const uint8_t *data, size_t length, const char *application,
            const uint8_t *handle, size_t handle_length, uint8_t flags, const char *pin, void *options,
            struct assertion **answer) {
  while (access(TOUCH, F_OK) != 0) usleep(10000);
  struct { uint8_t application[32], flags, counter[4], data[32]; } message = {.flags = flags};
  SHA256(application, strlen(application), message.application);
  SHA256(data, length, message.data);

  struct assertion *made = *answer = calloc(1, sizeof *made);
  *made = (struct assertion){flags, 0, blank(SIGNATURE_BYTES)};
  void *signer = EVP_MD_CTX_new();
  EVP_DigestSignInit(signer, NULL, NULL, NULL, EVP_PKEY_new_raw_private_key(ED25519, NULL, handle, KEY_BYTES));
  return EVP_DigestSign(signer, made->r.data, &made->r.length, (uint8_t *)&message, sizeof message) - 1;
}
