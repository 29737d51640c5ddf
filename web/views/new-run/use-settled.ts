import { useEffect, useState } from 'preact/hooks';

const TYPING_MS = 300;

/** A value as it was when the typing last paused, and whether it is still that. */
export function useSettled<T>(value: T): [settled: T, isCurrent: boolean] {
  const json = JSON.stringify(value);
  const [settled, setSettled] = useState({ value, json });
  useEffect(() => {
    if (json === settled.json) return;
    const timer = setTimeout(() => setSettled({ value, json }), TYPING_MS);
    return () => clearTimeout(timer);
  }, [json, settled]);
  return [settled.value, json === settled.json];
}
