// A design as the fragment of a URL: JSON, gzipped (which brings a checksum), in base64url.
import { checked, type Design } from "./design.js";

const PREFIX = "#v1=";
const MAX_JSON_BYTES = 8 << 20;

export async function toFragment(design: Design): Promise<string> {
  const zipped = new Blob([JSON.stringify(design)])
    .stream()
    .pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function fromFragment(fragment: string): Promise<Design> {
  if (!fragment.startsWith(PREFIX)) throw new Error(`its design does not begin with ${PREFIX}`);
  let [json, size]: [unknown, number] = [undefined, 0];
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_JSON_BYTES) stream.error();
      else stream.enqueue(chunk);
    },
  });
  try {
    const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
    const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    json = await new Response(text.pipeThrough(limit)).json();
  } catch (cause) {
    const reason = size > MAX_JSON_BYTES ? "it holds more than 8 MB" : "it is cut short or damaged";
    throw new Error(reason, { cause });
  }
  return checked(json);
}
