import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

export function sha256Hex(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

export function checksum(text: string): string {
  return sha256Hex(text).slice(0, 8);
}

export function hash32(text: string): number {
  return Number.parseInt(checksum(text), 16);
}
