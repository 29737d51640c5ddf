/** A class's name or an answer, which may break after an underscore and not only where the line is full. */
export const Name = ({ of }: { of: string }) => (
  <bdi>{of.split(/(?<=_)/).flatMap((part, i) => (i === 0 ? part : [<wbr key={i} />, part]))}</bdi>
);
