import { useState } from "preact/hooks";
import { formatError } from "../../ui/ErrorNotice.tsx";
import { formatQuantity, formatCount, formatSize } from "../../ui/format.ts";
import { Histogram } from "../../ui/Histogram.tsx";
import { BlobImage } from "../../ui/BlobImage.tsx";
import { TruncatedName } from "../../ui/TruncatedName.tsx";
import { useGradualItems } from "../../ui/use-gradual-items.ts";
import type { Tile } from "../../worker/dataset/gallery.ts";
import type { CardField, RecordCard as Card } from "../../worker/records/cards.ts";
import type { RecordPage } from "../../worker/records/pages.ts";
import { ImageDialog } from "./ImageDialog.tsx";

interface Props {
  page: RecordPage<Card>;
  /** It is `undefined` if the records have no type, and so do not open. */
  onOpen: ((index: number) => void) | undefined;
}

export const CARD_PAGE_SIZE = 12;
const CARDS_PER_FRAME = 2;

export function RecordCards({ page, onOpen }: Props) {
  const cards = useGradualItems(page.rows, CARDS_PER_FRAME, page.rows.at(0)?.index);
  return (
    <div class="scroller" key={page.start} role="group" aria-label="Records" tabIndex={0}>
      <ol class="cards">
        {cards.map((card, i) => (
          <RecordCard key={i} card={card} onOpen={card.isCorrupt ? undefined : onOpen} />
        ))}
      </ol>
    </div>
  );
}

function RecordCard({ card, onOpen }: Pick<Props, "onOpen"> & { card: Card }) {
  const { index, shardPath } = card;
  const { size, fields, content, error, isCorrupt, hasUnknownFields, omittedFieldCount = 0 } = card;
  const title = `Record ${formatCount(index)}`;
  return (
    <li class={error ? "card record invalid" : "card record"}>
      <header>
        <h2>
          {onOpen ? (
            <button class="link" onClick={() => onOpen(index)}>
              {title}
            </button>
          ) : (
            title
          )}
        </h2>
        <span class="muted">{formatSize(size)}</span>
      </header>
      {shardPath && (
        <p class="muted shard-path">
          <TruncatedName name={shardPath} />
        </p>
      )}
      {fields && (
        <dl class="mono">
          {fields.map((field, i) => (
            <Field key={i} index={index} {...field} />
          ))}
        </dl>
      )}
      {error && <p>{formatError(error)}</p>}
      {isCorrupt && size > 0 && (
        <p class="muted">
          These bytes count as one record. If they held several, the later indexes are too low.
        </p>
      )}
      {hasUnknownFields && <p class="muted">It also has fields that its type does not define.</p>}
      {omittedFieldCount > 0 && (
        <p class="muted">and {formatQuantity(omittedFieldCount, "more field")}</p>
      )}
      {content?.image && <CardImage index={index} image={content.image} caption={title} />}
      {content?.text && <pre>{content.text}</pre>}
    </li>
  );
}

function Field({ name, text, elements, note, buckets, index }: CardField & { index: number }) {
  return (
    <div>
      <dt>{name.split(/(?<=[/_])/).flatMap((part, i) => [part, <wbr key={i} />])}</dt>
      <dd>
        {text && <span class="token-number">{text}</span>}
        {elements?.map(({ image, text = "" }, i) =>
          image ? (
            <CardImage key={i} index={index} image={image} caption={name} />
          ) : (
            <span key={i} class="token-string">{`"${text}"`}</span>
          ),
        )}
        {note && <span class="muted">{note}</span>}
        {buckets && <Histogram buckets={buckets} />}
      </dd>
    </div>
  );
}

function CardImage(tile: Pick<Tile, "index" | "caption"> & { image: Blob }) {
  const [isEnlarged, setEnlarged] = useState(false);
  return (
    <>
      <button class="link card-image" title="Enlarge" onClick={() => setEnlarged(true)}>
        <BlobImage blob={tile.image} label={tile.caption} />
      </button>
      {isEnlarged && (
        <ImageDialog tiles={[{ ...tile, imageCount: 1 }]} onMove={() => setEnlarged(false)} />
      )}
    </>
  );
}
