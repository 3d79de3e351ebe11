'use client';
import { sma } from 'quantframe/arrays';

export function Mean() {
  return <p>{`mean ${sma([1, 3], 2)[1]}`}</p>;
}
