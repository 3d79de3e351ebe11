import { linkedChoice } from './link';
import { Slider, wholeNumbers } from './slider';

const [LEAST, MOST] = [50, 99];

/** The chance in percent that a stock is enough, kept in a view's address. */
export const linkedService = (view: string) => linkedChoice('service', wholeNumbers(LEAST, MOST), 95, view);

/** The slider that sets it. */
export function ServiceSlider({ service }: { service: { value: number } }) {
  const set = (value: number) => (service.value = value);
  return (
    <Slider
      label="Service level"
      shown={`${service.value}%`}
      min={LEAST}
      max={MOST}
      value={service.value}
      onChange={set}
    />
  );
}
