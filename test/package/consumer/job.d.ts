export function mainJob(quantframe: Pick<typeof import('quantframe'), 'DataFrame' | 'Engine'>): Promise<number>;
